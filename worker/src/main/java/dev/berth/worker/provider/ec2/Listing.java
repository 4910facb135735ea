package dev.berth.worker.provider.ec2;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;

/** What EC2 listed for some targets at one moment. A new instance can be missing from it for minutes. */
final class Listing {
    // EC2 takes 200 filter values in a request, and gives 1,000 instances in a page.
    private static final int FILTER_VALUES = 200;
    private static final int PAGE = 1000;
    // Filters read * and ? as wildcards.
    private static final Pattern INSTANCE_ID = Pattern.compile("i-[0-9a-z]+");

    private record Member(String launch, int index) {}

    private final ModelRef model;
    private final ListMultimap<Member, Ec2Instance> members = ArrayListMultimap.create();
    private final ListMultimap<String, Ec2Instance> imported = ArrayListMultimap.create();
    private final Map<String, Integer> lastParts = new HashMap<>();

    private Listing(ModelRef model) {
        this.model = model;
    }

    static Listing take(Ec2Client ec2, ModelRef model, List<Target> targets) {
        Set<String> launches = new LinkedHashSet<>();
        Set<String> ids = new LinkedHashSet<>();
        for (Target target : targets) {
            String id = target.imported();
            if (id == null) {
                launches.add(target.token().launchText(model));
            } else if (INSTANCE_ID.matcher(id).matches()) {
                ids.add(id);
            }
        }
        Listing listing = new Listing(model);
        describe(ec2, "tag:" + Tags.LAUNCH, launches, listing::addMember);
        describe(ec2, "instance-id", ids, instance -> listing.imported.put(instance.id(), instance));
        return listing;
    }

    /** The target's instances, terminated or not. There is at most one wherever client tokens are honoured. */
    List<Ec2Instance> all(Target target) {
        String id = target.imported();
        return id == null
                ? members.get(new Member(
                        target.token().launchText(model), target.token().index()))
                : imported.get(id);
    }

    /** The target's instance, unless it is ending. */
    Optional<Ec2Instance> live(Target target) {
        return all(target).stream().filter(instance -> !instance.isEnding()).findFirst();
    }

    boolean remains(Target target) {
        return all(target).stream().anyMatch(instance -> !instance.isTerminated());
    }

    /** Where the launch's last listed part starts. Every member before that has been made. */
    int lastPart(String launch) {
        return lastParts.getOrDefault(launch, 0);
    }

    private void addMember(Ec2Instance instance) {
        String launch = instance.tags().getOrDefault(Tags.LAUNCH, "");
        LaunchPart.of(launch, instance.listed().clientToken()).ifPresent(part -> {
            members.put(new Member(launch, part.first() + instance.listed().amiLaunchIndex()), instance);
            lastParts.merge(launch, part.first(), Math::max);
        });
    }

    private static void describe(Ec2Client ec2, String filter, Set<String> values, Consumer<Ec2Instance> each) {
        for (List<String> some : Iterables.partition(values, FILTER_VALUES)) {
            ec2.describeInstancesPaginator(request -> request.maxResults(PAGE)
                            .filters(Filter.builder().name(filter).values(some).build()))
                    .reservations()
                    .forEach(reservation -> reservation.instances().stream()
                            .map(Ec2Instance::new)
                            .forEach(each));
        }
    }
}
