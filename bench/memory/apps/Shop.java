import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.springframework.http.converter.json.MappingJackson2HttpMessageConverter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.support.AnnotationConfigWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

// Spring MVC, JDBC and Jackson on Jetty. Each request reads a product and replaces one cart in a cache, so the old
// generation holds live data and also fills with garbage. Arguments: the port, and the cache's size in bytes.
@RestController
public class Shop {
  // In place of @EnableWebMvc, whose proxies Debian's build of Spring cannot make.
  public static class JsonAdapter extends RequestMappingHandlerAdapter {
    public JsonAdapter() {
      setMessageConverters(List.of(new MappingJackson2HttpMessageConverter()));
    }
  }

  public record Line(long product, byte[] note) {}

  private static final int LINES = 64;
  private static final int CART_BYTES = LINES * 256;
  private static AtomicReferenceArray<List<Line>> carts;
  private final JdbcTemplate database =
      new JdbcTemplate(org.h2.jdbcx.JdbcConnectionPool.create("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1", "", ""));

  public Shop() {
    database.execute("create table product(id int primary key, name text) as select x, 'p' || x "
        + "from system_range(0, 999)");
  }

  private static List<Line> newCart() {
    List<Line> cart = new ArrayList<>(LINES);
    for (int i = 0; i < LINES; i++) cart.add(new Line(i, new byte[208]));
    return cart;
  }

  @GetMapping("/")
  public Map<String, Object> order() {
    int id = ThreadLocalRandom.current().nextInt(carts.length());
    List<Line> old = carts.getAndSet(id, newCart());
    return Map.of(
        "product", database.queryForMap("select * from product where id = ?", id % 1000), "lines", old.subList(0, 4));
  }

  public static void main(String[] arguments) throws Exception {
    carts = new AtomicReferenceArray<>((int) (Long.parseLong(arguments[1]) / CART_BYTES));
    for (int i = 0; i < carts.length(); i++) carts.set(i, newCart());

    AnnotationConfigWebApplicationContext spring = new AnnotationConfigWebApplicationContext();
    spring.register(RequestMappingHandlerMapping.class, JsonAdapter.class, Shop.class);
    ServletHolder dispatcher = new ServletHolder(new DispatcherServlet(spring));
    dispatcher.setInitOrder(1);
    ServletContextHandler handler = new ServletContextHandler();
    handler.addServlet(dispatcher, "/");
    Server server = new Server(new java.net.InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
    server.setHandler(handler);
    server.start();
  }
}
