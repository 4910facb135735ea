package dev.berth.schemas.topic;

/** The names of one fleet's topics. Requests, outcomes and results are partitioned alike, by model name. */
public record Topics(String prefix) {
    public static final Topics DEFAULT = new Topics("berth");

    public String requests() {
        return prefix + ".requests";
    }

    public String actions(String provider) {
        return prefix + ".actions." + provider;
    }

    public String outcomes() {
        return prefix + ".outcomes";
    }

    public String results() {
        return prefix + ".results";
    }

    public String summaries() {
        return prefix + ".summaries";
    }

    public String unreadable() {
        return prefix + ".unreadable";
    }

    /** The deciders' consumer group and Kafka Streams application id. */
    public String deciderGroup() {
        return prefix + ".decider";
    }

    /** The changelog of the deciders' store: the fleet's source of truth. */
    public String state() {
        return deciderGroup() + "-state-changelog";
    }
}
