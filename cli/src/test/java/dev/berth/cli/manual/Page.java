package dev.berth.cli.manual;

import dev.berth.cli.testing.Launcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file of the manual. */
record Page(Path file, String text) {
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");

    record Block(String language, String text) {}

    static Page named(String name) {
        return read(Launcher.CHECKOUT.resolve(name));
    }

    static Page read(Path file) {
        try {
            return new Page(file, Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.walk(Launcher.CHECKOUT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(named("README.md"), named("CHANGELOG.md")),
                            docs.filter(file -> file.toString().endsWith(".md"))
                                    .sorted()
                                    .map(Page::read))
                    .toList();
        }
    }

    List<Block> shellBlocks() {
        return FENCED.matcher(text)
                .results()
                .map(found -> new Block(found.group(1), found.group(2)))
                .filter(block -> block.language().matches("sh|console"))
                .toList();
    }

    /** The first group of each match, outside the fenced blocks. */
    List<String> inProse(String regex) {
        return Pattern.compile(regex)
                .matcher(FENCED.matcher(text).replaceAll(""))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    List<String> links() {
        return inProse("(?m)(?:]\\(|^\\[[^]]+]: )([^)\\s]+)").stream()
                .filter(link -> !link.matches("\\w+:.*"))
                .toList();
    }

    List<String> anchors() {
        return inProse("(?m)^#+ (.*)").stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return Launcher.CHECKOUT.relativize(file).toString();
    }
}
