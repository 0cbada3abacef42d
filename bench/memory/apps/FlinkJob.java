import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.api.TableEnvironment;

// Runs its arguments as SQL on a Flink cluster in this JVM, with the settings in ./conf.
public class FlinkJob {
  public static void main(String[] statements) throws Exception {
    TableEnvironment tables = TableEnvironment.create(GlobalConfiguration.loadConfiguration("conf"));
    for (String statement : statements) tables.executeSql(statement).await();
  }
}
