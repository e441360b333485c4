package io.nativescope.terms;

import java.util.List;

/** Takes out of a handle's name, which may be a URL or a connection string, the parts that can hold a secret. */
public final class Secrets {
    private static final String LEFT_OUT = "...";

    /** A setting whose name has one of these in it is secret, wherever it stands. */
    private static final List<String> WORDS =
            List.of("pass", "pwd", "secret", "token", "key", "credential", "auth", "sig");

    private Secrets() {}

    /** It may run on an application thread, and so uses no regular expression. Null stays null. */
    public static String removeFrom(String name) {
        if (name == null) {
            return null;
        }
        int scheme = schemeLength(name);
        String rest = name.substring(scheme);
        int settings = startOfSettings(rest, scheme > 0);
        int at = scheme > 0 ? rest.lastIndexOf('@') : -1;
        if (at >= settings) {
            // Either the password has a '?' in it, or a setting has an '@'. Nothing is sure to be harmless.
            return name.substring(0, scheme) + LEFT_OUT;
        }
        return name.substring(0, scheme)
                + (at < 0 ? "" : LEFT_OUT)
                + rest.substring(Math.max(0, at), settings)
                + (settings < rest.length() ? LEFT_OUT : "");
    }

    /** The length of a start such as {@code https://} or {@code jdbc:}. A drive's letter is none. */
    private static int schemeLength(String name) {
        int colon = name.indexOf(':');
        if (colon < 2 || name.lastIndexOf('/', colon) >= 0 || name.lastIndexOf('=', colon) >= 0) {
            return 0;
        }
        return colon + (name.startsWith("//", colon + 1) ? 3 : 1);
    }

    /** Where what is left out begins: after a URL's path, or at the value of the first secret setting. */
    private static int startOfSettings(String text, boolean isUrl) {
        int word = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean endsPath = "?;#".indexOf(c) >= 0 && (isUrl || text.indexOf('=', i) >= 0);
            if (endsPath || c == '=' && hasSecretWord(text.substring(word, i))) {
                return i + 1;
            }
            word = c == '/' || c == '\\' || c == '=' ? i + 1 : word;
        }
        return text.length();
    }

    private static boolean hasSecretWord(String setting) {
        for (String word : WORDS) {
            for (int i = 0; i < setting.length(); i++) {
                if (setting.regionMatches(true, i, word, 0, word.length())) {
                    return true;
                }
            }
        }
        return false;
    }
}
