import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Reads lines of "name hex", and prints each one's text as hex of UTF-8, or "-" if it is refused. */
class Decode {
    public static void main(String[] arguments) throws IOException {
        HexFormat hex = HexFormat.of();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        StringBuilder output = new StringBuilder();
        for (String line; (line = input.readLine()) != null; output.append('\n')) {
            String[] job = line.split(" ");
            try {
                ByteBuffer data = ByteBuffer.wrap(hex.parseHex(job[1]));
                String text = Charset.forName(job[0]).newDecoder().decode(data).toString();
                output.append(hex.formatHex(text.getBytes(StandardCharsets.UTF_8)));
            } catch (CharacterCodingException refused) {
                output.append('-');
            }
        }
        System.out.print(output);
    }
}
