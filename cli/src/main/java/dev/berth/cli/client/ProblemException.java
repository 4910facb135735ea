package dev.berth.cli.client;

import dev.berth.schemas.summary.Problem;

/** The gateway's refusal of a call. Sending the same thing again will not help. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    ProblemException(Problem problem) {
        super(problem.detail());
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
