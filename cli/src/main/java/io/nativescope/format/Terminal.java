package io.nativescope.format;

import java.io.PrintWriter;
import java.util.regex.Pattern;

/** Writes lines that fit 100 columns, frames aside, and in which recorded text cannot act as an escape sequence. */
public final class Terminal {
    static final int WIDTH = 100;

    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cs}\\uFFFE\\uFFFF]");

    private static final Pattern PACKAGE = Pattern.compile("(?<![\\w.$])(?:[a-z]\\w{0,40}\\.){1,20}(?=[A-Z])");

    /** ANSI styles. */
    enum Style {
        PLAIN(""),
        WARNING("1;31"),
        INFO("1;36"),
        STRONG("1"),
        FAINT("2");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    private final PrintWriter out;
    private final boolean colour;

    public Terminal(PrintWriter out, boolean colour) {
        this.out = out;
        this.colour = colour;
    }

    /** Shows control characters as Java escapes. */
    public static String safe(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
    }

    void blank() {
        out.println();
    }

    /** Writes text after an indent, broken at spaces where it can be. Further lines hang by {@code hang} more. */
    void paragraph(int indent, int hang, Style style, String text) {
        String rest = safe(text);
        for (int left = indent; !rest.isEmpty(); left = indent + hang) {
            int end = breakAt(rest, WIDTH - left);
            out.println(" ".repeat(left) + styled(style, rest.substring(0, end).stripTrailing()));
            rest = rest.substring(end).stripLeading();
        }
    }

    /** Writes a table's figures, and after them a label. Without their packages most names fit, and no frame is broken. */
    void row(String figures, String label) {
        String text = figures.length() + label.length() <= WIDTH
                ? label
                : PACKAGE.matcher(label).replaceAll("");
        int frame = text.indexOf(" at ");
        if (figures.length() + text.length() <= WIDTH || frame < 0) {
            paragraph(0, figures.length(), Style.PLAIN, figures + text);
        } else {
            String line = text.substring(frame + " at ".length());
            paragraph(0, figures.length(), Style.PLAIN, figures + text.substring(0, frame + " at".length()));
            unbroken(Math.max(2, Math.min(figures.length(), WIDTH - line.length())), Style.PLAIN, line);
        }
    }

    /** Writes text on one line however long it is, so that a frame can be clicked, searched for and copied. */
    void unbroken(int indent, Style style, String text) {
        out.println(" ".repeat(indent) + styled(style, safe(text)));
    }

    /** Writes text on one line, cut short if it must be. */
    void line(int indent, Style style, String text) {
        String whole = safe(text.replace('\t', ' '));
        int width = WIDTH - indent;
        String cut = whole.length() <= width ? whole : whole.substring(0, breakAt(whole, width - 4)) + " ...";
        out.println(" ".repeat(indent) + styled(style, cut));
    }

    /** Writes a label, a title and, against the right margin, a tag. */
    void heading(Style style, String label, String title, String tag) {
        String text = safe(title);
        int indent = label.length();
        int end = breakAt(text, WIDTH - indent - tag.length() - 2);
        String first = text.substring(0, end).stripTrailing();
        out.println(styled(style, label)
                + styled(Style.STRONG, first)
                + " ".repeat(WIDTH - indent - first.length() - tag.length())
                + styled(Style.FAINT, tag));
        paragraph(indent, 0, Style.STRONG, text.substring(end).stripLeading());
    }

    private static int breakAt(String text, int width) {
        if (text.length() <= width) {
            return text.length();
        }
        int space = text.lastIndexOf(' ', width);
        return space > width / 2 ? space : width - (Character.isHighSurrogate(text.charAt(width - 1)) ? 1 : 0);
    }

    private String styled(Style style, String text) {
        return colour && style != Style.PLAIN ? "\033[" + style.code + 'm' + text + "\033[0m" : text;
    }
}
