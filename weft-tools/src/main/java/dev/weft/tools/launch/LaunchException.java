package dev.weft.tools.launch;

/** A fault in what the user asked for. The message is shown with no stack trace, so it must say what to do. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes the text to show. */
    public LaunchException(String message) {
        super(message);
    }
}
