package io.nativescope.analysis.text;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.function.LongFunction;

/** Numbers and nouns as reports write them, whatever the locale. */
public final class Words {
    private Words() {}

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** As in "1 dataset" and "5,000 datasets". */
    public static String count(long count, String noun) {
        return number(count) + ' ' + (count == 1 ? noun : plural(noun));
    }

    /** As in "1.5 MB" and "340 MB", of 1,024 kB each. */
    public static String bytes(long bytes) {
        int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.abs(bytes) | 1)) / 10);
        double value = (double) bytes / (1L << 10 * power);
        return String.format(
                Locale.ROOT,
                power > 0 && Math.abs(value) < 10 ? "%.1f %s" : "%.0f %s",
                value,
                List.of("B", "kB", "MB", "GB", "TB").get(power));
    }

    /** A change, as in "+340 MB" and "-12". */
    public static String signed(long change, LongFunction<String> words) {
        return (change < 0 ? "-" : change > 0 ? "+" : "") + words.apply(Math.abs(change));
    }

    /** A class's name as source code writes it, as in byte[] for the JVM's [B. */
    public static String type(String name) {
        try {
            return name.startsWith("[")
                    ? type(java.lang.constant.ClassDesc.ofDescriptor(name.replace('.', '/')))
                    : name;
        } catch (IllegalArgumentException noDescriptor) {
            return name;
        }
    }

    private static String type(java.lang.constant.ClassDesc type) {
        return type.isArray()
                ? type(type.componentType()) + "[]"
                : (type.packageName().isEmpty() ? "" : type.packageName() + '.') + type.displayName();
    }

    public static String plural(String noun) {
        if (noun.matches(".*[^aeiou]y")) {
            return noun.substring(0, noun.length() - 1) + "ies";
        }
        return noun + (noun.matches(".*(s|x|ch|sh)") ? "es" : "s");
    }

    public static String rate(double perSecond) {
        if (perSecond >= 1) {
            return number(Math.round(perSecond)) + "/s";
        }
        return perSecond * 60 >= 1
                ? Math.round(perSecond * 60) + "/min"
                : Math.max(1, Math.round(perSecond * 3600)) + "/h";
    }

    public static String duration(Duration duration) {
        long millis = duration.toMillis();
        if (millis < 1000) {
            return millis > 0 ? millis + " ms" : duration.toNanos() / 1000 + " us";
        }
        if (millis < 120_000) {
            return String.format(Locale.ROOT, millis < 10_000 ? "%.1f s" : "%.0f s", millis / 1000.0);
        }
        long minutes = Math.round(millis / 60_000.0);
        return minutes < 120
                ? minutes + " min"
                : String.format(Locale.ROOT, minutes < 600 ? "%.1f h" : "%.0f h", minutes / 60.0)
                        .replace(".0", "");
    }

    /** As in "rank 3" and "ranks 0-2, 7". */
    public static String ranks(SortedSet<Integer> ranks) {
        StringJoiner runs = new StringJoiner(", ", ranks.size() == 1 ? "rank " : "ranks ", "");
        for (int first : ranks) {
            if (!ranks.contains(first - 1)) {
                int last = first;
                while (ranks.contains(last + 1)) {
                    last++;
                }
                runs.add(last == first ? Integer.toString(first) : first + "-" + last);
            }
        }
        return runs.toString();
    }
}
