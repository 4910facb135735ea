package dev.berth.schemas.placement;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An operating system and its version: {@code ubuntu@22.04}. A series name such as {@code jammy} means the same. */
public record Base(String os, String version) {
    public static final Base DEFAULT = new Base("ubuntu", "24.04");

    private static final Pattern GRAMMAR =
            Pattern.compile("([a-z][a-z0-9-]{0,31})@([0-9a-z][0-9a-z.-]{0,31})(?:/(?:stable|candidate|beta|edge))?");
    private static final Pattern WINDOWS = Pattern.compile("win([0-9][0-9a-z]*)");
    private static final Map<String, String> SERIES = Pattern.compile("(\\S+)=(\\S+)")
            .matcher("""
                    precise=ubuntu@12.04 quantal=ubuntu@12.10 raring=ubuntu@13.04 saucy=ubuntu@13.10
                    trusty=ubuntu@14.04 utopic=ubuntu@14.10 vivid=ubuntu@15.04 wily=ubuntu@15.10
                    xenial=ubuntu@16.04 yakkety=ubuntu@16.10 zesty=ubuntu@17.04 artful=ubuntu@17.10
                    bionic=ubuntu@18.04 cosmic=ubuntu@18.10 disco=ubuntu@19.04 eoan=ubuntu@19.10
                    focal=ubuntu@20.04 groovy=ubuntu@20.10 hirsute=ubuntu@21.04 impish=ubuntu@21.10
                    jammy=ubuntu@22.04 kinetic=ubuntu@22.10 lunar=ubuntu@23.04 mantic=ubuntu@23.10
                    noble=ubuntu@24.04 oracular=ubuntu@24.10 plucky=ubuntu@25.04 questing=ubuntu@25.10
                    resolute=ubuntu@26.04 centos7=centos@7 centos8=centos@8 centos9=centos@9
                    buster=debian@10 bullseye=debian@11 bookworm=debian@12 trixie=debian@13
                    """)
            .results()
            .collect(Collectors.toUnmodifiableMap(pair -> pair.group(1), pair -> pair.group(2)));

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Base parse(String text) {
        Matcher windows = WINDOWS.matcher(text);
        Matcher parts =
                GRAMMAR.matcher(windows.matches() ? "windows@" + windows.group(1) : SERIES.getOrDefault(text, text));
        if (!parts.matches()) {
            throw new Refusal(
                    ErrorCode.INVALID_BASE,
                    "invalid base or series \"" + text + "\": write it like ubuntu@24.04 or noble");
        }
        return new Base(parts.group(1), parts.group(2));
    }

    public static boolean isSeries(String text) {
        return SERIES.containsKey(text) || WINDOWS.matcher(text).matches();
    }

    @JsonValue
    @Override
    public String toString() {
        return os + "@" + version;
    }
}
