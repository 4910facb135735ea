package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.yaml.Node;
import dev.berth.schemas.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns the text of a bundle and its overlays into a {@link Bundle}, finding every fault in one pass. */
public final class BundleReader {
    /**
     * The outcome of reading.
     *
     * @param bundle with faults, the part that could be read. It is consistent, so that providers' and policies'
     *     faults can be reported along with these, but it must never be applied.
     */
    public record Reading(Bundle bundle, List<Fault> faults) {}

    // Each overlay copies the maps that it changes.
    private static final int MAX_DOCUMENTS = 64;

    private BundleReader() {}

    /** Faults name the bundle's file as {@code source}, and the overlays as "overlay 1" and so on. */
    public static Reading read(String text, String source, List<String> overlays) {
        return read(text, source, overlays, List.of());
    }

    /** With the overlays' own names, if there are any. */
    public static Reading read(String text, String source, List<String> overlays, List<String> overlaySources) {
        Faults faults = new Faults();
        YamlReader.Expansion expansion = new YamlReader.Expansion();
        List<Node> documents = new ArrayList<>();
        for (int index = 0; index <= overlays.size(); index++) {
            String file =
                    index == 0 ? source : overlaySources.isEmpty() ? "overlay " + index : overlaySources.get(index - 1);
            // What a failed export leaves. Passing over it would delete what the overlay had added.
            if (index > 0 && overlays.get(index - 1).isBlank()) {
                faults.add(
                        Faults.invalid("the overlay is empty")
                                .withHint("one that is meant to change nothing says \"{}\""),
                        null,
                        new Position(file, 1, 1));
            }
            try {
                documents.addAll(YamlReader.documents(index == 0 ? text : overlays.get(index - 1), file, expansion));
            } catch (Refusal refusal) {
                faults.add(refusal.fault(), null, requireNonNull(refusal.fault().at()));
            }
        }
        if (documents.size() > MAX_DOCUMENTS) {
            faults.add(
                    Fault.of(
                            ErrorCode.LIMIT_EXCEEDED,
                            "a bundle and its overlays are limited to " + MAX_DOCUMENTS + " documents"),
                    null,
                    documents.get(MAX_DOCUMENTS).at());
        }
        if (!faults.isEmpty()) {
            return new Reading(Bundle.EMPTY, faults.list());
        }
        MergedDocuments merged = new MergedDocuments(faults);
        documents.forEach(merged::add);
        // Applying a file that is empty, cut short or not a bundle would delete the whole stack.
        if (faults.isEmpty() && !hasResources(merged)) {
            faults.add(
                    Faults.invalid("this is not a bundle: it has neither machines nor applications at its top level")
                            .withHint("a bundle that is meant to be empty says \"machines: {}\""),
                    null,
                    new Position(source, 1, 1));
        }
        Bundle bundle = read(merged, faults);
        return new Reading(bundle, faults.list());
    }

    private static boolean hasResources(MergedDocuments merged) {
        return !merged.machines().isEmpty()
                || !merged.applications().isEmpty()
                || Stream.of(Keys.MACHINES, Keys.APPLICATIONS)
                        .map(merged.top()::get)
                        .anyMatch(entry -> entry != null && entry.value() instanceof Node.Mapping);
    }

    private static Bundle read(MergedDocuments merged, Faults faults) {
        Base base = new FieldReader("", merged.top(), faults).base();
        Map<String, Bundle.Machine> machines = new MachineReader(merged, faults).read();
        Map<String, Bundle.Application> applications = new ApplicationReader(merged, faults).read();
        Bundle bundle = new Bundle(machines, applications, notices(merged));
        Layout layout = Layout.of(bundle, Bundle.Application::unitsDescribed);
        for (Fault fault : layout.faults()) {
            if (fault.code() == ErrorCode.LIMIT_EXCEEDED) {
                faults.add(fault, fault.field(), requireNonNull(fault.at()));
                return Bundle.EMPTY;
            }
        }
        return Bases.resolve(bundle, base, layout.slots());
    }

    private static List<String> notices(MergedDocuments merged) {
        boolean saysLxc = Stream.concat(
                        values(merged.machines(), Keys.PLACEMENT), values(merged.applications(), Keys.TO))
                .anyMatch(value -> value instanceof Node.Scalar scalar
                        && (scalar.text() + ":").startsWith(ContainerType.OLD_LXD + ":"));
        return Stream.concat(merged.notice().stream(), saysLxc ? Stream.of("lxc is read as lxd") : Stream.empty())
                .toList();
    }

    private static Stream<Node> values(Map<String, MergedDocuments.Resource> resources, String key) {
        return resources.values().stream()
                .map(resource -> resource.fields().get(key))
                .filter(Objects::nonNull)
                .flatMap(entry -> entry.value().list().stream());
    }
}
