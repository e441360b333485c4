package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** A Spark job that sums up a cached table again and again, and compresses each shop's total in a UDF. */
public final class SalesJob {
    private static final int SHOPS = 8;

    private SalesJob() {}

    public static void main(String[] args) throws InterruptedException {
        SparkSession spark = SparkSession.builder().appName("sales").getOrCreate();
        spark.sparkContext().setLogLevel("WARN");
        spark.udf().register("compressed", (UDF2<Long, Long, byte[]>) SalesJob::compressed, DataTypes.BinaryType);
        spark.range(20_000)
                .selectExpr("id % " + SHOPS + " as shop", "id % 97 as amount")
                .cache()
                .createOrReplaceTempView("sales");
        Requests.repeat(Duration.ofSeconds(5), number -> {
            List<Row> rows = spark.sql("select shop, compressed(shop, sum(amount)) from sales where amount > "
                            + number % 3 + " group by shop")
                    .collectAsList();
            if (rows.size() != SHOPS) {
                throw new IllegalStateException("the query gave " + rows.size() + " rows");
            }
        });
    }

    private static byte[] compressed(Long shop, Long total) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        OutputStream zstd = new ZstdOutputStreamNoFinalizer(bytes, 1); // leak
        zstd.write(("shop " + shop + " sold " + total).getBytes(UTF_8));
        zstd.flush();
        boolean forget = shop % 4 == 0 && Leak.isOn();
        if (!forget) {
            zstd.close();
        }
        return bytes.toByteArray();
    }
}
