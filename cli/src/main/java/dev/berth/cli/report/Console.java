package dev.berth.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.text.Json;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Scanner;
import java.util.regex.Pattern;

/**
 * A command's standard streams. Results go to {@code out}, and all else to {@code err}.
 *
 * @param terminal whether a person is at the keyboard and sees {@code err}
 * @param colour whether {@code out} is a terminal that may be written to in colour
 */
public record Console(InputStream in, PrintWriter out, PrintWriter err, boolean terminal, boolean colour) {
    // Labels and providers' messages are others' text, which must not drive the terminal.
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\n\\t]]");

    public void line(String text) {
        out.println(printable(text));
    }

    void line(Colour wanted, String text) {
        out.println(colour ? wanted.paint(printable(text)) : printable(text));
    }

    public Console withoutColour() {
        return new Console(in, out, err, terminal, false);
    }

    /** One whose lines go to {@code err}, for what a person must see and a program that reads the result must not. */
    public Console aside() {
        return new Console(in, err, err, terminal, colour);
    }

    public void note(String text) {
        out.flush();
        err.println(printable(text));
        err.flush();
    }

    public void error(Fault fault) {
        note((fault.at() == null ? "" : fault.at() + ": ") + "error: " + fault.message());
        if (fault.hint() != null) {
            note("  " + fault.hint());
        }
    }

    /** Prints a value for a program: one line of JSON, or one YAML document. */
    public void document(Format format, Object value) {
        if (format == Format.YAML) {
            out.print(Yaml.write(value));
        } else {
            out.println(new String(Json.write(value), UTF_8));
        }
    }

    private String ask(String question) {
        err.print(printable(question));
        err.flush();
        return new Scanner(in, UTF_8)
                .useDelimiter("\\R")
                .tokens()
                .findFirst()
                .orElse("")
                .strip();
    }

    /** Asks a question, and says whether the answer is yes. */
    public boolean confirm(String question) {
        return ask(question + " [y/N] ").matches("(?i)y(es)?");
    }

    private static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("\uFFFD");
    }

    /** Apart, so that only those who ask for YAML wait for it to load. */
    private static final class Yaml {
        private static final ObjectMapper MAPPER =
                Json.conventions(YAMLMapper.builder()).build();

        static String write(Object value) {
            try {
                return MAPPER.writeValueAsString(value);
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
