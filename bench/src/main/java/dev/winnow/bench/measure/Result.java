package dev.winnow.bench.measure;

import java.math.BigDecimal;
import java.math.MathContext;

/** One row of a report. */
public record Result(String measure, String winnow, String peer, String ratio, String target, Verdict verdict) {
    /** How a row came out. */
    public enum Verdict {
        MET,
        MISSED,
        NO_TARGET,
        SKIPPED,
        FAILED
    }

    public static Result faster(String measure, Timing winnow, Timing peer, double times) {
        double ratio = peer.nanos() / winnow.nanos();
        return compared(measure, winnow, peer, speed(ratio), "at least " + number(times) + "x", met(ratio >= times));
    }

    public static Result within(String measure, Timing winnow, Timing peer, double times) {
        double ratio = winnow.nanos() / peer.nanos();
        return compared(
                measure,
                winnow,
                peer,
                number(ratio) + "x the time",
                "at most " + number(times) + "x",
                met(ratio <= times));
    }

    public static Result atMostSlower(String measure, Timing winnow, Timing peer, double millis) {
        double more = (winnow.nanos() - peer.nanos()) / 1e6;
        return compared(
                measure,
                winnow,
                peer,
                number(more) + " ms more",
                "at most " + number(millis) + " ms more",
                met(more <= millis));
    }

    public static Result untargeted(String measure, Timing winnow, Timing peer) {
        return compared(measure, winnow, peer, speed(peer.nanos() / winnow.nanos()), "", Verdict.NO_TARGET);
    }

    public static Result alone(Timing winnow) {
        return figure(winnow.name(), winnow.text());
    }

    public static Result figure(String measure, String value) {
        return new Result(measure, value, "", "", "", Verdict.NO_TARGET);
    }

    public static Result atMost(String measure, double value, double limit) {
        return new Result(measure, number(value), "", "", "at most " + number(limit), met(value <= limit));
    }

    /** A size as a share of another. With NaN as the limit there is no target. */
    public static Result share(String measure, long bytes, String peer, long peerBytes, double limit) {
        double share = (double) bytes / peerBytes;
        boolean free = Double.isNaN(limit);
        return new Result(
                measure,
                number(bytes / 1e6) + " MB",
                number(peerBytes / 1e6) + " MB (" + peer + ")",
                number(share) + "x the size",
                free ? "" : "at most " + number(limit) + "x",
                free ? Verdict.NO_TARGET : met(share <= limit));
    }

    public static Result skipped(String reason) {
        return new Result(reason, "", "", "", "", Verdict.SKIPPED);
    }

    public static Result failed(String reason) {
        return new Result(reason, "", "", "", "", Verdict.FAILED);
    }

    static String number(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    private static Result compared(
            String measure, Timing winnow, Timing peer, String ratio, String target, Verdict verdict) {
        return new Result(measure, winnow.text(), peer.text() + " (" + peer.name() + ")", ratio, target, verdict);
    }

    private static String speed(double ratio) {
        return number(ratio) + "x as fast";
    }

    private static Verdict met(boolean isMet) {
        return isMet ? Verdict.MET : Verdict.MISSED;
    }
}
