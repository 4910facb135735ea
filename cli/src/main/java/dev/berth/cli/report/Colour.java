package dev.berth.cli.report;

enum Colour {
    RED(31),
    GREEN(32),
    YELLOW(33),
    MAGENTA(35),
    BOLD(1);

    private final int code;

    Colour(int code) {
        this.code = code;
    }

    String paint(String text) {
        return "\033[" + code + "m" + text + "\033[0m";
    }
}
