package dev.winnow.spark.sql;

import dev.winnow.spark.storage.CachePassword;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.LeafCommand;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.types.DataTypes;

/** A SET of the cache's password. Spark's own would repeat it, in its output and in its plan. */
public final class SetSecret extends LeafCommand {
    private final Setting setting;

    /** Shows only its name. */
    public record Setting(String name, String value) {
        @Override
        public String toString() {
            return name;
        }
    }

    public SetSecret(Setting setting) {
        super(List.of(column("key", DataTypes.StringType), column("value", DataTypes.StringType)));
        this.setting = setting;
    }

    /** Any other statement stays as it is. */
    static LogicalPlan inPlaceOf(LogicalPlan plan) {
        if (plan instanceof SetCommand set
                && set.kv().isDefined()
                && set.kv().get()._2().isDefined()) {
            String name = set.kv().get()._1();
            String value = set.kv().get()._2().get();
            if (name.equals(CachePassword.SETTING) || (name.equals(SparkStorages.CACHE) && CachePassword.isIn(value))) {
                return new SetSecret(new Setting(name, value));
            }
        }
        return plan;
    }

    @Override
    public List<Object> arguments() {
        return List.of(setting);
    }

    @Override
    protected List<Row> execute(SparkSession session) {
        session.conf().set(setting.name, setting.value);
        return List.of(RowFactory.create(setting.name, "*********(redacted)"));
    }
}
