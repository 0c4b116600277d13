package dev.winnow.spark;

import dev.winnow.spark.rule.ScanRules;
import dev.winnow.spark.sql.WinnowParser;
import dev.winnow.spark.storage.CachePassword;
import dev.winnow.spark.write.WriteRule;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class WinnowExtension implements SparkSessionExtensionsProvider {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        CachePassword.hide();
        // Each statement is checked before anything about it is shown or logged.
        extensions.injectCheckRule(session -> plan -> {
            CachePassword.hide(session);
            return BoxedUnit.UNIT;
        });
        extensions.injectParser(WinnowParser::around);
        extensions.injectColumnar(WriteRule::new);
        ScanRules.register(extensions);
        return BoxedUnit.UNIT;
    }
}
