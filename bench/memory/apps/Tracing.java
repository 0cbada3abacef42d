import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;

// What AspectJ's agent weaves in as classes load: a count of the calls of each public method, as a monitor keeps.
@Aspect
public class Tracing {
  private final Map<JoinPoint.StaticPart, LongAdder> calls = new ConcurrentHashMap<>();

  @Before("execution(public * org.springframework..*(..))")
  public void count(JoinPoint.StaticPart method) {
    calls.computeIfAbsent(method, key -> new LongAdder()).increment();
  }
}
