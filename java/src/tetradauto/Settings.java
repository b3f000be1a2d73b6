package tetradauto;

import java.util.HashMap;
import java.util.Map;

/** The parameters of one fit. There are no defaults here, since Tetrad's class defaults give wrong graphs. */
final class Settings {
    private final Map<String, String> values = new HashMap<>();

    /** Reads "name=value" words. */
    Settings(String words) {
        for (String word : words.split(" ")) {
            String[] parts = word.split("=", 2);
            if (parts.length == 2) values.put(parts[0], parts[1]);
        }
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    String text(String name) {
        if (!has(name)) throw new IllegalArgumentException("The parameter " + name + " was not set.");
        return values.get(name);
    }

    double number(String name) {
        return Double.parseDouble(text(name));
    }

    int whole(String name) {
        return Integer.parseInt(text(name));
    }

    boolean flag(String name) {
        return Boolean.parseBoolean(text(name));
    }
}
