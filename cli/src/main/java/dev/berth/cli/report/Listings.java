package dev.berth.cli.report;

import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.Summary;
import java.util.List;

/** The tables of models and of requests. */
public final class Listings {
    private Listings() {}

    public static void models(Console console, List<ModelView> models) {
        if (models.isEmpty()) {
            console.line("no models; add one with: berth add-model NAME");
            return;
        }
        Table table = new Table("Model", "Provider", "Base", "Constraints", "Max machines", "Blocks", "Notes");
        for (ModelView model : models) {
            table.row(
                    model.name() + (model.removing() ? " (being destroyed)" : ""),
                    model.provider(),
                    model.base(),
                    Table.pairs(model.constraints()),
                    model.maxMachines(),
                    Table.list(model.blocks().keySet()),
                    model.simulated() ? SummaryReport.SIMULATED : null);
        }
        table.print(console);
    }

    public static void requests(Console console, List<Summary> requests) {
        if (requests.isEmpty()) {
            console.line("no requests");
            return;
        }
        Table table = new Table("Request", "Op", "State", "Done", "Accepted", "Manager", "Message");
        for (Summary request : requests) {
            Counts counts = request.counts();
            table.row(
                    request.id(),
                    request.op() + (request.dryRun() ? " (dry run)" : ""),
                    request.state(),
                    counts.total() == 0 ? null : counts.succeeded() + "/" + counts.total(),
                    request.acceptedAt() == null ? null : Times.moment(request.acceptedAt()),
                    request.manager(),
                    request.message());
        }
        table.print(console);
    }
}
