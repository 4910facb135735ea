package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.Reply;
import dev.berth.cli.report.BatchReport;
import dev.berth.cli.report.Exit;
import dev.berth.cli.report.Format;
import dev.berth.cli.report.Progress;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.summary.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Sends many requests, with one progress bar and one report.
 *
 * @param howToRepeat what to tell a user whose ids were used before
 */
record BatchJob(SendingCommand command, List<Request> requests, String howToRepeat) implements Job {
    @Override
    public Exit run(BerthClient client, Deadline deadline) {
        Replies replies;
        try (Progress progress = new Progress(command.console(), "requests")) {
            replies = new Replies(requests.size(), progress);
            if (command.noWait) {
                client.sendAll(requests, replies);
            } else {
                client.runAll(requests, deadline, replies);
            }
        }
        report(replies.inOrder());
        if (replies.replayed > 0) {
            String which = replies.replayed == requests.size() ? "all" : replies.replayed + " of";
            command.berth()
                    .notice(which
                            + " these requests ran before, so this shows their earlier results and does nothing twice; "
                            + howToRepeat);
        }
        if (!replies.inOrder().stream().allMatch(Reply::isFinal)) {
            command.notYetKnown(this);
        }
        return replies.inOrder().stream()
                .map(reply -> command.noWait && !reply.isFinal() ? Exit.SUCCEEDED : exit(reply))
                .reduce(Exit::and)
                .orElseThrow();
    }

    @Override
    public Optional<String> needsServer() {
        return command.needsServer(requests);
    }

    @Override
    public Optional<String> howToResume() {
        return Optional.of("to wait for it, run the same berth " + command.name() + " again"
                + (command.noWait ? " without --no-wait" : "") + ", which doubles nothing");
    }

    private void report(List<Reply> replies) {
        if (command.format == Format.TABLE) {
            BatchReport report = new BatchReport();
            replies.forEach(report::add);
            report.print(command.console());
            return;
        }
        for (Reply reply : replies) {
            command.console()
                    .document(
                            command.format,
                            reply instanceof Reply.Refused refused
                                    ? refused.problem()
                                    : ((Reply.Summarized) reply).summary());
        }
    }

    private static Exit exit(Reply reply) {
        return reply instanceof Reply.Summarized summarized
                ? Exit.of(summarized.summary().state())
                : Exit.FAILED;
    }

    /** Keeps each request's latest reply, and moves the bar. */
    private static final class Replies implements BerthClient.ReplyListener {
        private final Reply[] latest;
        private final Progress progress;
        private int succeeded;
        private int failed;
        private int replayed;

        Replies(int requests, Progress progress) {
            this.latest = new Reply[requests];
            this.progress = progress;
        }

        @Override
        public void onReply(int index, Reply reply) {
            if (latest[index] == null
                    && reply instanceof Reply.Summarized first
                    && first.summary().replayed()) {
                replayed++;
            }
            latest[index] = reply;
            if (exit(reply) == Exit.SUCCEEDED) {
                succeeded++;
            } else if (reply.isFinal()) {
                failed++;
            }
            progress.show(new Counts(latest.length, succeeded, failed, latest.length - succeeded - failed));
        }

        List<Reply> inOrder() {
            return Arrays.asList(latest);
        }
    }
}
