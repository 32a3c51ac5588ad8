import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Scanner;

/** Reads "name hex" pairs, and prints each one's text as hex of UTF-8, or "-" for an unknown name. */
class Decode {
    public static void main(String[] arguments) {
        HexFormat hex = HexFormat.of();
        Scanner input = new Scanner(System.in);
        while (input.hasNext()) {
            String name = input.next();
            byte[] data = hex.parseHex(input.next());
            System.out.println(Charset.isSupported(name)
                ? hex.formatHex(new String(data, Charset.forName(name)).getBytes(StandardCharsets.UTF_8))
                : "-");
        }
    }
}
