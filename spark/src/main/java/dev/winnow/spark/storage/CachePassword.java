package dev.winnow.spark.storage;

import dev.winnow.UsageException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.internal.config.package$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Keeps the cache's password out of Spark's UI, event log and output, by adding to Spark's own redaction. */
public final class CachePassword {
    /** Spark hides any setting with this word in its name, even before it has loaded an extension. */
    public static final String SETTING = SparkStorages.CACHE + ".password";

    private static final String USER_INFO = "(?i:rediss?)://\\S*:\\S*@";
    private static final Pattern IN_URI = Pattern.compile(USER_INFO);
    private static final Pattern WITHOUT = Pattern.compile("(rediss?://)(?:([^:@/]*)@)?([^@]*)");

    private static final String SETTINGS_REGEX = "spark.redaction.regex";
    private static final String TEXT_REGEX = "spark.redaction.string.regex";
    private static final String SQL_TEXT_REGEX = "spark.sql.redaction.string.regex";

    /** The URI whose password Spark wrote into its event log as it started. */
    private static volatile String logged = "";

    private CachePassword() {}

    /** For the application, if it has started. */
    public static void hide() {
        SparkEnv started = SparkEnv.get();
        if (started != null) {
            hide(started.conf());
        }
    }

    /** A session has its own copy of the settings, which its user may change at any time. */
    public static void hide(SparkSession session) {
        SparkConf application = session.sparkContext().conf();
        hide(application);
        SQLConf conf = session.sessionState().conf();
        conf.setConfString(
                SETTINGS_REGEX, extended(conf.getConfString(SETTINGS_REGEX, application.get(SETTINGS_REGEX))));
        String text = conf.contains(SQL_TEXT_REGEX) ? SQL_TEXT_REGEX : TEXT_REGEX;
        conf.setConfString(text, extended(conf.getConfString(text, application.get(TEXT_REGEX))));
    }

    private static void hide(SparkConf conf) {
        String regex = conf.get(
                SETTINGS_REGEX, package$.MODULE$.SECRET_REDACTION_PATTERN().defaultValueString());
        if (regex.contains(USER_INFO)) {
            return;
        }
        String uri = conf.get(SparkStorages.CACHE, "").strip();
        Pattern secret = Pattern.compile(regex);
        if (conf.getBoolean("spark.eventLog.enabled", false)
                && isIn(uri)
                && !secret.matcher(SparkStorages.CACHE).find()
                && !secret.matcher(uri).find()) {
            logged = uri;
        }
        // A session's settings travel with its jobs, and the event log redacts only those that the application has.
        conf.setIfMissing(SparkStorages.CACHE, "");
        conf.setIfMissing(SETTING, "");
        conf.set(TEXT_REGEX, extended(conf.get(TEXT_REGEX, "")));
        conf.set(SETTINGS_REGEX, extended(regex));
    }

    private static String extended(String regex) {
        return regex.contains(USER_INFO) ? regex : regex.isEmpty() ? USER_INFO : regex + "|" + USER_INFO;
    }

    public static boolean isIn(String text) {
        return IN_URI.matcher(text).find();
    }

    /** The cache's URI with its password, from either setting; empty if there is no cache. */
    static String uri(Configuration configuration) {
        String uri = configuration.getTrimmed(SparkStorages.CACHE, "");
        if (!uri.isEmpty() && uri.equals(logged)) {
            throw new UsageException("Its URI holds a password, which Spark wrote into the event log before it loaded"
                    + " Winnow. Change the password, and give it as " + SETTING + ".");
        }
        String password = configuration.getRaw(SETTING);
        Matcher parts = WITHOUT.matcher(uri);
        if (password == null || password.isEmpty() || !parts.matches()) {
            return uri;
        }
        return parts.replaceFirst(
                "$1$2:" + URLEncoder.encode(password, StandardCharsets.UTF_8).replace("+", "%20") + "@$3");
    }
}
