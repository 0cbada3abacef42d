import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/**
 * A service that keeps LIVE MiB on its heap and DIRECT MiB beside it, and renews them without end. It gives its real
 * memory pools under the metric names of a STYLE: micrometer, jmx or otel.
 *
 * <pre>
 * Metered STYLE LIVE DIRECT PORT   serves them on loopback, and its resident memory as cAdvisor would
 * Metered STYLE LIVE DIRECT        prints them after each round, on one line
 * </pre>
 */
public final class Metered {
  private static final List<ByteBuffer> HELD = new ArrayList<>();

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String style = arguments[0];
    byte[][] live = new byte[Integer.parseInt(arguments[1]) * 16][];
    while (HELD.size() < Integer.parseInt(arguments[2])) HELD.add(ByteBuffer.allocateDirect(1 << 20));
    for (int round = 0; ; round++) {
      for (int i = 0; i < live.length; i++) live[i] = new byte[64 << 10];
      if (round == 1) System.gc();
      if (round == 1 && arguments.length > 3) serve(style, Integer.parseInt(arguments[3]));
      if (round > 1 && arguments.length == 3) System.out.println(metrics(style).replace('\n', ';'));
      Thread.sleep(round < 20 ? 20 : 500);
    }
  }

  private static void serve(String style, int port) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/metrics", exchange -> {
      byte[] body = (metrics(style) + "container_memory_rss " + residentBytes() + "\n").getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
      exchange.close();
    });
    server.start();
  }

  private static long residentBytes() throws IOException {
    for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
      if (line.startsWith("RssAnon:") || line.startsWith("VmRSS:")) return Long.parseLong(line.replaceAll("\\D", "")) << 10;
    }
    return 0;
  }

  private static String metrics(String style) {
    String[] names = style.equals("jmx")
        ? new String[] {"pool", "jvm_memory_pool_bytes_max", "jvm_memory_pool_bytes_used", "jvm_memory_pool_collection_used_bytes"}
        : style.equals("otel")
        ? new String[] {"jvm_memory_pool_name", "jvm_memory_limit_bytes", "jvm_memory_used_bytes", "jvm_memory_used_after_last_gc_bytes"}
        : new String[] {"id", "jvm_memory_max_bytes", "jvm_memory_used_bytes", null};
    StringBuilder text = new StringBuilder("jvm_info{version=\"" + System.getProperty("java.version") + "\"} 1\n");
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      String labels = "{" + names[0] + "=\"" + pool.getName() + "\"} ";
      text.append(names[1] + labels + pool.getUsage().getMax() + "\n" + names[2] + labels + pool.getUsage().getUsed() + "\n");
      if (pool.getType() != MemoryType.HEAP) continue;
      if (names[3] != null) {
        text.append(names[3] + labels + pool.getCollectionUsage().getUsed() + "\n");
      } else if (pool.getName().matches(".*(Old|Tenured).*")) {
        text.append("jvm_gc_live_data_size_bytes " + pool.getCollectionUsage().getUsed() + "\n");
      }
    }
    return text.toString();
  }
}
