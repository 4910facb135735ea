package dev.berth.cli.input;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Names;
import dev.berth.schemas.yaml.Node;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the command needs to know of a bundle. The worker reads and checks the rest. */
public final class BundleFile {
    private static final int LONGEST_NAME = 100;
    private static final Pattern OP_KEY = Pattern.compile("\\bop\"?:");

    private BundleFile() {}

    /** A request has an op. One that has lost it still lists its machines, where a bundle has a map of them. */
    public static boolean isBundle(InputFile file) {
        return documents(file)
                .anyMatch(document -> document instanceof Node.Mapping top
                        && !top.entries().containsKey("op")
                        && Stream.of("machines", "applications", "services")
                                .map(top.entries()::get)
                                .anyMatch(entry -> entry != null && entry.value() instanceof Node.Mapping));
    }

    /** Whether what was given as a bundle is a file of requests. Most bundles are cleared without being parsed. */
    public static boolean holdsRequests(InputFile file) {
        return OP_KEY.matcher(file.text()).find()
                && documents(file)
                        .flatMap(document -> document.list().stream())
                        .anyMatch(node -> node instanceof Node.Mapping top
                                && top.entries().containsKey("op"));
    }

    /** The file's name without its extension, with a dash for what a stack's name cannot hold. Empty if nothing is left. */
    public static Optional<String> stackName(Path file) {
        String name = MoreFiles.getNameWithoutExtension(file)
                .replaceAll("[^A-Za-z0-9._+-]+", "-")
                .replaceFirst("^[._+-]+", "");
        return Optional.of(Ascii.truncate(name, LONGEST_NAME, "")).filter(Names.STACK::allows);
    }

    private static Stream<Node> documents(InputFile file) {
        try {
            return file.yamlDocuments().stream();
        } catch (Refusal notYaml) {
            return Stream.empty();
        }
    }
}
