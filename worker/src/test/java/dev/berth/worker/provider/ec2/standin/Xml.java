package dev.berth.worker.provider.ec2.standin;

import com.google.common.xml.XmlEscapers;
import java.util.Collection;
import java.util.function.Function;

/** The three shapes that EC2's replies are made of. */
final class Xml {
    private Xml() {}

    static String text(String name, Object value) {
        return value == null
                ? ""
                : element(name, XmlEscapers.xmlContentEscaper().escape(value.toString()));
    }

    static String element(String name, String... children) {
        return "<" + name + ">" + String.join("", children) + "</" + name + ">";
    }

    static <T> String items(String name, Collection<T> items, Function<T, String> content) {
        return element(
                name,
                items.stream().map(item -> element("item", content.apply(item))).toArray(String[]::new));
    }
}
