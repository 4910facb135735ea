package dev.berth.cli.command;

import dev.berth.cli.input.InputFile;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code add-machine} and {@code add-unit} can both say about new machines. */
final class MachineOptions extends BaseOptions {
    private static final Pattern FILE_NAME = Pattern.compile("\\S+\\.(ya?ml|sh|cfg|txt)|(~|\\.{0,2})/\\S*");

    @Option(names = "--image", paramLabel = "IMAGE", description = "The image, in place of the one for the base.")
    @Nullable
    String image;

    @Option(
            names = {"--network", "--networks"},
            split = ",",
            paramLabel = "NAME",
            description = "Networks to attach.")
    List<String> networks = new ArrayList<>();

    @Option(
            names = "--user-data",
            paramLabel = "FILE|TEXT",
            description = "What the machine runs at first boot: a file, or the text itself.")
    @Nullable
    String userData;

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            description = "A lease: remove it all after this long, unless renewed.")
    @Nullable
    Duration ttl;

    /** What looks like a file's name must be one, so that a misspelt name never becomes a machine's boot script. */
    @Nullable
    String userData() {
        if (userData == null) {
            return null;
        }
        String name = userData.replaceFirst("^@", "");
        boolean isFile = !name.equals(userData) || FILE_NAME.matcher(name).matches() || new File(name).isFile();
        if (!isFile) {
            return userData;
        }
        String text = InputFile.read(Path.of(name)).text();
        if (text.isBlank()) {
            throw BerthCommand.badUsage("the user data in " + name + " is empty");
        }
        return text;
    }
}
