package dev.berth.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.folder.FileFaults;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.yaml.Node;
import dev.berth.schemas.yaml.YamlReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A UTF-8 file's text, under the name that messages use for it. */
public record InputFile(String name, String text) {
    public static final String STANDARD_INPUT = "-";
    private static final int MAX_MEBIBYTES = 64;

    public static InputFile read(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return read(file.toString(), bytes);
        } catch (IOException e) {
            throw FileFaults.unreadable(file, e);
        }
    }

    /** Reads the file that a command line names, where {@code -} is standard input. */
    public static InputFile read(Path argument, InputStream standardInput) {
        try {
            return argument.toString().equals(STANDARD_INPUT) ? read("standard input", standardInput) : read(argument);
        } catch (IOException e) {
            throw FileFaults.unreadable("standard input", e);
        }
    }

    private static InputFile read(String name, InputStream source) throws IOException {
        byte[] bytes = source.readNBytes((MAX_MEBIBYTES << 20) + 1);
        if (bytes.length > MAX_MEBIBYTES << 20) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED, name + " is over the limit of " + MAX_MEBIBYTES + " MiB; split it");
        }
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        return new InputFile(name, text.replaceFirst("^\uFEFF", ""));
    }

    public List<Node> yamlDocuments() {
        return YamlReader.documents(text, name, new YamlReader.Expansion());
    }
}
