package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.text.Names;
import dev.berth.schemas.text.Spelling;
import dev.berth.schemas.yaml.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the {@code applications} of a bundle, and checks what their {@code to} entries name. */
final class ApplicationReader {
    private static final int MOST_NAMES_TO_COMPARE = 1000;

    private final MergedDocuments merged;
    private final Faults faults;
    private final Map<String, Constraints> knownConstraints = new HashMap<>();

    ApplicationReader(MergedDocuments merged, Faults faults) {
        this.merged = merged;
        this.faults = faults;
    }

    /** In the order of {@link Bundle#applications}. */
    Map<String, Bundle.Application> read() {
        Map<String, Bundle.Application> applications = new TreeMap<>();
        merged.applications().forEach((name, resource) -> applications.put(name, read(resource)));
        Map<String, Bundle.Application> ordered = ApplicationOrder.targetsFirst(applications, faults);
        ordered.replaceAll((name, application) ->
                fits(requireNonNull(applications.get(name)), applications) ? application : application.unplaced());
        return ordered;
    }

    private Bundle.Application read(MergedDocuments.Resource resource) {
        String name = resource.name();
        faults.attempt(resource.path(), resource.at(), () -> checkName(name));
        FieldReader fields = new FieldReader(resource.path(), resource.fields(), faults);
        Settings settings = fields.settings(knownConstraints);
        Integer numUnits = fields.count(Keys.NUM_UNITS, 0);
        Integer initialUnits = fields.count(Keys.INITIAL_UNITS, 0);
        Integer maxSurge = fields.count(Keys.MAX_SURGE, 1);
        List<Directive> to = List.of();
        if (!merged.isKubernetes()) {
            to = fields.list(Keys.TO, this::directive, at -> new Directive(null, new Spot.Unplaced(), false, at));
        } else if (resource.fields().containsKey(Keys.TO)) {
            // There it selects Kubernetes nodes.
            merged.passOver(Keys.TO);
        }
        return new Bundle.Application(
                name,
                settings.base() == null ? settings.withBase(charmBase(resource)) : settings,
                numUnits,
                initialUnits,
                maxSurge,
                to,
                new Origin(resource.path(), resource.at(), fields.places()));
    }

    private static String checkName(String name) {
        if (name.equals(Directive.NEW)) {
            throw Faults.invalid("an application cannot be called \"new\", which in \"to\" means a new machine")
                    .refusal();
        }
        return Names.APPLICATION.check(Keys.APPLICATIONS, name);
    }

    private Directive directive(Node entry) {
        if (entry instanceof Node.Mapping) {
            throw Fault.of(ErrorCode.INVALID_PLACEMENT, "an entry of \"to\" must be a single value")
                    .withHint("write lxd:0 with no space after the colon")
                    .refusal();
        }
        Directive directive = Directive.parse(entry.text(), merged.machines().keySet(), entry.at());
        if (directive.spot() instanceof Spot.Declared machine
                && !merged.machines().containsKey(machine.key())) {
            throw MachineReader.unknownMachine(machine.key()).refusal();
        }
        if (directive.spot() instanceof Spot.WithUnit unit
                && !merged.applications().containsKey(unit.application())) {
            throw Fault.of(
                            ErrorCode.APPLICATION_NOT_FOUND,
                            "unknown application or machine \"" + unit.application() + "\"")
                    .withHint(hintFor(unit.application()))
                    .refusal();
        }
        return directive;
    }

    private String hintFor(String unknown) {
        if (ContainerType.find(unknown).isPresent()) {
            return "for a container on a new machine, write " + unknown + ":new";
        }
        Set<String> names =
                Sets.union(merged.applications().keySet(), merged.machines().keySet());
        boolean affordable = !faults.isFull()
                && merged.applications().size() + merged.machines().size() <= MOST_NAMES_TO_COMPARE;
        return Spelling.nearest(unknown, affordable ? names : Set.of())
                .map(near -> "did you mean \"" + near + "\"?")
                .orElse("declare it in this bundle; if this file is an overlay, give it with --overlay");
    }

    /** Checks {@code to} against the counts that the file fixes. Other counts are known only to {@link Layout}. */
    private boolean fits(Bundle.Application application, Map<String, Bundle.Application> applications) {
        String field = application.origin().path() + "." + Keys.TO;
        List<Directive> to = application.to();
        Integer count = application.numUnits();
        boolean fits = count == null || to.size() <= count;
        if (count != null && !fits) {
            faults.add(
                    Fault.of(
                                    ErrorCode.INVALID_PLACEMENT,
                                    "too many placements: " + application.name() + " has "
                                            + Spelling.count(count, "unit") + ", but \"to\" lists " + to.size())
                            .withHint("raise num_units, or shorten the list"),
                    field,
                    to.get(count).at());
        }
        for (Directive directive : to) {
            if (directive.spot() instanceof Spot.WithUnit unit && !directive.walks()) {
                Integer available =
                        requireNonNull(applications.get(unit.application())).numUnits();
                if (available != null && unit.ordinal() >= available) {
                    faults.add(Layout.unknownUnit(unit, available), field, directive.at());
                    fits = false;
                }
            }
        }
        return fits;
    }

    /** The series in a charm URL such as {@code cs:~team/xenial/mysql-7}. A folder's name says nothing. */
    private static @Nullable Base charmBase(MergedDocuments.Resource application) {
        Node.Entry charm = application.fields().get(Keys.CHARM);
        if (charm == null
                || !(charm.value() instanceof Node.Scalar url)
                || url.text().startsWith(".")
                || url.text().startsWith("/")) {
            return null;
        }
        List<String> parts =
                Splitter.on('/').splitToList(url.text().substring(url.text().indexOf(':') + 1));
        String series = parts.size() < 2 ? "" : parts.get(parts.size() - 2);
        return Base.isSeries(series) ? Base.parse(series) : null;
    }
}
