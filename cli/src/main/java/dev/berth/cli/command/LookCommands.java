package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.MachineFilter;
import dev.berth.cli.report.Console;
import dev.berth.cli.report.Exit;
import dev.berth.cli.report.Format;
import dev.berth.cli.report.Listings;
import dev.berth.cli.report.Status;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Names;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change nothing. */
final class LookCommands {
    private LookCommands() {}

    abstract static class Look extends ClientCommand {
        @Override
        boolean addsProvidersModel() {
            return false;
        }

        /** Prints a list for a program in the API's shape, or else as its table. */
        final <T> Exit list(List<T> items, BiConsumer<Console, List<T>> table) {
            if (format == Format.TABLE) {
                table.accept(console(), items);
            } else {
                console().document(format, new Page<>(items, null));
            }
            return Exit.SUCCEEDED;
        }
    }

    @Command(
            name = "status",
            header = "Show a model's applications, machines and containers.",
            footer = {"  berth status -m prod", "  berth status --state failed --format json"})
    static final class ShowStatus extends Look {
        @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Only machines with this label.")
        Map<String, String> labels = new HashMap<>();

        @Option(names = "--request", paramLabel = "ID", description = "Only machines that this request made.")
        @Nullable
        String request;

        @Option(
                names = "--state",
                paramLabel = "STATE",
                description = "Only machines in this state: ${COMPLETION-CANDIDATES}.")
        @Nullable
        MachineState state;

        @Override
        Job prepare() {
            String name = model();
            return (client, deadline) -> {
                Status status = new Status(
                        client.model(name),
                        client.applications(name, format != Format.TABLE).toList(),
                        client.machines(name, new MachineFilter(labels, request, state))
                                .toList());
                if (format != Format.TABLE) {
                    console().document(format, status);
                    return Exit.SUCCEEDED;
                }
                status.print(console(), Instant.now());
                if (status.machines().isEmpty() && explicitModel().isEmpty()) {
                    pointAtOthers(client, name);
                }
                return Exit.SUCCEEDED;
            };
        }

        private void pointAtOthers(BerthClient client, String shown) {
            List<String> others = client.models()
                    .map(ModelView::name)
                    .filter(other -> !other.equals(shown))
                    .limit(5)
                    .toList();
            if (!others.isEmpty()) {
                berth().notice("there are other models (" + String.join(", ", others)
                        + "); see one with: berth status -m " + others.get(0));
            }
        }
    }

    @Command(name = "models", header = "List the models.", footer = "  berth models")
    static final class ListModels extends Look {
        @Override
        Job prepare() {
            return (client, deadline) -> list(client.models().toList(), Listings::models);
        }
    }

    @Command(
            name = "requests",
            header = "List a model's requests, newest first.",
            footer = "  berth requests --state running")
    static final class ListRequests extends Look {
        @Option(
                names = "--state",
                paramLabel = "STATE",
                description = "Only those in this state: ${COMPLETION-CANDIDATES}.")
        @Nullable
        RequestState state;

        @Option(names = "--limit", paramLabel = "N", description = "How many to show. Default: ${DEFAULT-VALUE}.")
        int limit = 100;

        @Override
        Job prepare() {
            String name = model();
            if (limit < 1) {
                throw badUsage("--limit must be at least 1");
            }
            return (client, deadline) -> {
                List<Summary> newest =
                        client.requests(name, state).limit(limit + 1L).toList();
                Exit exit = list(newest.subList(0, Math.min(limit, newest.size())), Listings::requests);
                if (newest.size() > limit) {
                    berth().notice("these are the newest " + limit + "; --limit shows more");
                }
                return exit;
            };
        }
    }

    @Command(
            name = "request",
            header = "Show a request's summary, or wait for it.",
            description = "The exit status is the request's.",
            footer = "  berth request nightly-0412 --wait")
    static final class ShowRequest extends Look {
        @Parameters(paramLabel = "REQUEST", description = "The request's id.")
        String id = "";

        @Option(names = "--wait", description = "Wait until it ends.")
        boolean wait;

        @Override
        Job prepare() {
            String name = model();
            Names.REQUEST.check("id", id);
            return new Job() {
                @Override
                public Exit run(BerthClient client, Deadline deadline) {
                    Summary summary = wait
                            ? Watch.during(console(), client, name, id, () -> client.await(name, id, deadline))
                            : client.summary(name, id);
                    report(client, summary);
                    return summary.state().isFinal() ? Exit.of(summary.state()) : notYetKnown(this);
                }

                @Override
                public Optional<String> howToResume() {
                    return Optional.of("wait for it with: " + waitCommand(name, id));
                }
            };
        }
    }
}
