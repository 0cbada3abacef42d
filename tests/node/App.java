import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints what its JVM chose as a line of JSON, takes the steps in its arguments, and then stays, printing the line again
 * whenever the CPU count changes.
 *
 * <pre>
 * hold MIB  keeps that much in direct buffers, and prints "held". MaxDirectMemorySize, by default the heap, caps it.
 * fill      fills the heap, prints "filled" and exits 3
 * exit      exits 0
 * </pre>
 */
public final class App {
  private static final HotSpotDiagnosticMXBean VM = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
  private static final List<ByteBuffer> HELD = new ArrayList<>();

  public static void main(String[] steps) throws InterruptedException {
    int cpus = report();
    for (int i = 0; i < steps.length; i++) {
      switch (steps[i]) {
        case "hold": hold(Integer.parseInt(steps[++i])); break;
        case "fill": fill(); break;
        case "exit": return;
        default: throw new IllegalArgumentException(steps[i]);
      }
    }
    while (true) {
      Thread.sleep(1000);
      if (Runtime.getRuntime().availableProcessors() != cpus) cpus = report();
    }
  }

  private static int report() {
    int cpus = Runtime.getRuntime().availableProcessors();
    System.out.println("{\"gc\": " + json(collector())
        + ", \"heap\": " + VM.getVMOption("MaxHeapSize").getValue()
        + ", \"workers\": " + VM.getVMOption("ParallelGCThreads").getValue()
        + ", \"cpus\": " + cpus
        + ", \"options\": " + json(System.getenv("JAVA_TOOL_OPTIONS")) + "}");
    return cpus;
  }

  private static String collector() {
    String name = ManagementFactory.getGarbageCollectorMXBeans().get(0).getName();
    if (name.equals("Copy")) return "Serial";
    if (name.equals("ParNew")) return "CMS";
    if (name.startsWith("PS ")) return "Parallel";
    if (name.startsWith("ZGC")) return "Z";
    return name.split(" ")[0];
  }

  private static String json(String text) {
    if (text == null) return "null";
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : String.valueOf(c));
    }
    return quoted.append('"').toString();
  }

  private static void hold(int mebibytes) {
    for (int i = 0; i < mebibytes; i++) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
      for (int page = 0; page < buffer.capacity(); page += 4096) buffer.put(page, (byte) 1);
      HELD.add(buffer);
    }
    System.out.println("held");
  }

  private static void fill() {
    List<byte[]> kept = new ArrayList<>();
    try {
      while (true) kept.add(new byte[64 << 10]);
    } catch (OutOfMemoryError full) {
      kept.clear();
      System.out.println("filled");
      System.exit(3);
    }
  }
}
