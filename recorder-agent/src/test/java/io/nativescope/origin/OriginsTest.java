package io.nativescope.origin;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.sites.Jars;
import io.nativescope.terms.Frame;
import io.nativescope.terms.OwnCode;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
    private final Jars jars = new Jars();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            org.apache.spark.deploy.SparkSubmit --class a.Job job.jar   | /w/job.jar                       | a.Udf                    | true
            org.apache.spark.deploy.SparkSubmit --class a.Job job.jar   | /w/job.jar                       | scala.Option             | false
            org.apache.spark.deploy.SparkSubmit --class a.Job job.jar   | /s/spark-core.jar                | org.apache.spark.deploy.SparkSubmit | false
            org.apache.spark.deploy.SparkSubmit --jars x.jar,y.jar j.jar| /w/y.jar                         | y.Codec                  | false
            org.apache.spark.executor.CoarseGrainedExecutorBackend      | /s/work/app-2026-0001/0/./j.jar  | a.Udf                    | true
            org.apache.flink.runtime.taskexecutor.TaskManagerRunner     | /t/blobStorage/job_1/blob_p-1f0c | a.Mapper                 | true
            org.apache.flink.runtime.taskexecutor.TaskManagerRunner     | /t/blobStorage/job_1/blob_p-1f0c | org.apache.kafka.Client  | false
            org.apache.flink.runtime.taskexecutor.TaskManagerRunner     | /opt/flink/usrlib/job.jar        | a.Mapper                 | true
            org.apache.catalina.startup.Bootstrap start                 | /a.war*/WEB-INF/classes/         | a.Servlet                | true
            org.apache.catalina.startup.Bootstrap start                 | /a.war*/WEB-INF/lib/pool.jar!/   | p.Pool                   | false
            dotty.tools.MainGenericRunner a.Main                        | /w/app.jar                       | a.Main$                  | true
            /w/all.jar                                                  | /w/all.jar                       | a.MainKt$run$1           | true
            /w/all.jar                                                  | /w/all.jar                       | kotlin.io.CloseableKt    | false
            shop/a.Main                                                 | /w/shop.jar                      | a.Main                   | true
            a.Main --driver h2.Driver                                   | /w/h2.jar                        | h2.Driver                | false
            a.Main                                                      | /w/target/classes/               | org.apache.mine.Tool     | true
            """)
    void tellsTheApplicationAndSaysTheSameToTheAnalysis(String command, String path, String type, boolean isOwn)
            throws IOException {
        new Origins(jars, null, command.split(" ")[0], command)
                .meet(type, URI.create("file:" + path).toURL(), null);

        OwnCode recorded = new OwnCode();
        recorded.add(jars.ownCode());
        Frame frame = new Frame(type, "run", null, 1);
        assertThat(List.of(jars.isOwn(frame), recorded.contains(frame))).containsOnly(isOwn);
    }
}
