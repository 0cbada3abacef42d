// Says what it was started for, and which of the generator's marks reached its JVM.
public class App {
  public static void main(String[] args) {
    StringBuilder report = new StringBuilder("App ran as: ").append(args.length > 0 ? args[0] : "");
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("kept.")) report.append("\nApp got: ").append(name);
    }
    System.out.println(report);
  }
}
