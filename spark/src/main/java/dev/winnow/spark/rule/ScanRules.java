package dev.winnow.spark.rule;

import dev.winnow.spark.predicate.HasTokenFunction;
import dev.winnow.spark.scan.ScanLogger;
import dev.winnow.spark.task.SkipIdleTasks;
import dev.winnow.spark.tree.Scala;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/** Installs pruning in a session. */
public final class ScanRules {
    private ScanRules() {}

    public static void register(SparkSessionExtensions extensions) {
        // Adaptive execution needs the first, so that join keys are planned with the scan. Other plans get the second.
        extensions.injectQueryStagePrepRule(session -> new WrapScans());
        extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return new WrapScans();
            }

            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
                return new SkipIdleTasks();
            }
        });
        extensions.injectOptimizerRule(ScanRules::addJoinPruning);
        DeltaLookups.register(extensions);
        HasTokenFunction.register(extensions);
    }

    /** Only the session's extra optimizations run after joins have their final shape, and no extension point adds one. */
    private static Rule<LogicalPlan> addJoinPruning(SparkSession session) {
        ExperimentalMethods experimental = session.experimental();
        synchronized (experimental) {
            List<Rule<LogicalPlan>> rules = Scala.list(experimental.extraOptimizations());
            if (rules.stream().noneMatch(JoinPruning.class::isInstance)) {
                rules.add(new JoinPruning());
                experimental.extraOptimizations_$eq(Scala.seq(rules));
            }
            // No extension point adds a listener either.
            ScanLogger.addTo(session);
        }
        return new Rule<>() {
            @Override
            public LogicalPlan apply(LogicalPlan plan) {
                return plan;
            }
        };
    }
}
