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
        boolean isUrl = scheme > 0 || isLogin(name);
        int settings = startOfSettings(rest, isUrl);
        int at = isUrl ? rest.lastIndexOf('@') : -1;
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
            // A URL may follow other text, as in GDAL's /vsicurl/https://.
            int inner = name.indexOf("://");
            return inner > 0 && startOfSettings(name.substring(0, inner + 1), false) == inner + 1 ? inner + 3 : 0;
        }
        return colon + (name.startsWith("//", colon + 1) ? 3 : 1);
    }

    /** As in {@code user/password@host:port}. */
    private static boolean isLogin(String name) {
        int at = name.indexOf('@');
        return at > 0 && name.charAt(0) != '/' && name.indexOf(':') > at;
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
