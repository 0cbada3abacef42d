// Goes through young collections and a full one, since some flags stop a collector only when it first runs.
public class Probe {
  public static void main(String[] args) {
    Object[] kept = new Object[64];
    for (int i = 0; i < 1536; i++) kept[i % kept.length] = new byte[8192];
    System.gc();
    System.out.println("probe survived");
  }
}
