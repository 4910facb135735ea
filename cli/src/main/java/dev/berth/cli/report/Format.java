package dev.berth.cli.report;

import dev.berth.schemas.text.Spelling;

public enum Format {
    TABLE,
    JSON,
    YAML;

    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
