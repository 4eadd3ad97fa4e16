package dev.weft.bench;

import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.triangle;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;

/** CPU-bound programs that never wait, to price weaving. Each returns its count of operations. */
public final class Programs {
    private Programs() {}

    /** Recursive Fibonacci: nothing but method entries. */
    public static int recursion(Size size) {
        int n = size.of(600);
        for (int i = 0; i < n; i++) {
            check(fibonacci(25), 75_025);
        }
        return n;
    }

    private static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    /** A matrix product, whose inner loop vectorises, and an insertion sort, whose does not. */
    public static int arrays(Size size) {
        int n = size.of(500);
        int[][] matrix = new int[96][96];
        for (int[] row : matrix) {
            Arrays.setAll(row, column -> column);
        }
        int[] values = new int[1024];
        for (int i = 0; i < n; i++) {
            check(square(matrix)[95][2], 2 * triangle(96));
            Arrays.setAll(values, k -> k * 389 % 1024);
            sort(values);
            check(values[700], 700);
        }
        return n;
    }

    private static int[][] square(int[][] matrix) {
        int side = matrix.length;
        int[][] product = new int[side][side];
        for (int i = 0; i < side; i++) {
            int[] sums = product[i];
            for (int k = 0; k < side; k++) {
                int factor = matrix[i][k];
                int[] row = matrix[k];
                for (int j = 0; j < side; j++) {
                    sums[j] += factor * row[j];
                }
            }
        }
        return product;
    }

    private static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int value = values[i];
            int slot = i;
            while (slot > 0 && values[slot - 1] > value) {
                values[slot] = values[slot - 1];
                slot--;
            }
            values[slot] = value;
        }
    }

    /** Builds a text, splits it a character at a time and counts its words. */
    public static int strings(Size size) {
        int n = size.of(4_000);
        for (int i = 0; i < n; i++) {
            check(distinctWords(text()), 97);
        }
        return n;
    }

    private static String text() {
        var text = new StringBuilder();
        for (int word = 0; word < 1000; word++) {
            text.append(word % 2 == 0 ? "Warp" : "warp").append(word % 97).append(' ');
        }
        return text.toString();
    }

    private static int distinctWords(String text) {
        var counts = new HashMap<String, Integer>();
        var word = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isLetterOrDigit(c)) {
                word.append(Character.toLowerCase(c));
            } else {
                counts.merge(word.toString(), 1, Integer::sum);
                word.setLength(0);
            }
        }
        return counts.size();
    }

    /** Fills a table in H2, which must be on the class path, then joins and groups it. */
    public static int h2(Size size) throws SQLException {
        int rows = size.of(20_000);
        try (var database = DriverManager.getConnection("jdbc:h2:mem:");
                var statement = database.createStatement()) {
            statement.execute(
                    "create table t(id int primary key, kind int) as"
                            + " select x, mod(x, 100) from system_range(0, %d)".formatted(rows - 1));
            for (int query = 0; query < 20; query++) {
                // A different text each time, or H2 would answer from its cache of results.
                String sql =
                        "select sum(b.id) from t a join t b on a.id = b.id where a.kind >= -%d group by a.kind"
                                .formatted(query);
                long sum = 0;
                try (var groups = statement.executeQuery(sql)) {
                    while (groups.next()) {
                        sum += groups.getLong(1);
                    }
                }
                check(sum, triangle(rows));
            }
        }
        return 20 * rows;
    }
}
