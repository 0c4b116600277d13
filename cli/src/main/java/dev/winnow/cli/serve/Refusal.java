package dev.winnow.cli.serve;

import dev.winnow.Remedy;
import dev.winnow.TableChangedException;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Failures;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.manifest.StoreFailure;

/** Ends a request with an HTTP status of its own. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static int statusOf(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return refusal.status;
        }
        if (failure instanceof TableChangedException) {
            return 409;
        }
        if (failure instanceof StoreFailure) {
            return 503;
        }
        return failure instanceof UsageException ? 400 : 500;
    }

    /** Any failure as an answer. Each kind of client has its own way to leave unfinished files out. */
    static JsonObject json(Throwable failure, String skipping) {
        String message = failure instanceof Refusal ? String.valueOf(failure.getMessage()) : Failures.describe(failure);
        JsonObject json = new JsonObject()
                .with(
                        "error",
                        message.replace(
                                Remedy.SKIP_UNFINISHED.toString(), "Or leave such files out: " + skipping + "."));
        return failure instanceof TableChangedException ? json.with("table_changed", true) : json;
    }
}
