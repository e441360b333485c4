package io.nativescope.otlp;

import io.nativescope.analysis.jvm.Identity;
import io.nativescope.watch.Gauges;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.data.LogRecordData;
import io.opentelemetry.sdk.metrics.InstrumentType;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.export.CollectionRegistration;
import io.opentelemetry.sdk.metrics.export.MetricReader;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.resources.ResourceBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Makes OpenTelemetry's data with its SDK. A provider stands for one resource, so each JVM and each deployment gets its own. */
final class Payloads {
    private static final String SCOPE = "nativescope";

    /** Collects when it is asked to, and not on a timer. */
    private static final class Reader implements MetricReader {
        private CollectionRegistration metrics;

        @Override
        public void register(CollectionRegistration registration) {
            metrics = registration;
        }

        @Override
        public AggregationTemporality getAggregationTemporality(InstrumentType type) {
            return AggregationTemporality.CUMULATIVE;
        }

        @Override
        public CompletableResultCode forceFlush() {
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode shutdown() {
            return CompletableResultCode.ofSuccess();
        }
    }

    private final Resource watcher;

    /** {@code environment} has the attributes that the standard variables give, such as a pod's name. */
    Payloads(Resource environment) {
        watcher = Resource.getDefault().toBuilder()
                .put("service.name", SCOPE)
                .put("service.instance.id", UUID.randomUUID().toString())
                .build()
                .merge(environment);
    }

    List<LogRecordData> logs(List<Entry> entries) {
        List<LogRecordData> records = new ArrayList<>();
        entries.stream()
                .collect(Collectors.groupingBy(Entry::jvm, LinkedHashMap::new, Collectors.toList()))
                .forEach((jvm, own) -> {
                    ResourceBuilder resource = resource(jvm);
                    jvm.ifPresent(
                            known -> resource.put("host.name", known.host()).put("process.pid", known.pid()));
                    try (SdkLoggerProvider provider = SdkLoggerProvider.builder()
                            .setResource(resource.build())
                            .addLogRecordProcessor((context, record) -> records.add(record.toLogRecordData()))
                            .build()) {
                        own.forEach(entry -> provider.get(SCOPE)
                                .logRecordBuilder()
                                .setEventName(entry.eventName())
                                .setTimestamp(entry.time(), TimeUnit.MILLISECONDS)
                                .setSeverity(entry.severity())
                                .setSeverityText(entry.severity().name())
                                .setBody(entry.body())
                                .setAllAttributes(entry.attributes())
                                // Many log stores know an event only by this attribute.
                                .setAttribute("event.name", entry.eventName())
                                .emit());
                    }
                });
        return records;
    }

    List<MetricData> metrics(List<Gauges.Deployment> deployments) {
        List<MetricData> all = new ArrayList<>();
        for (Gauges.Deployment deployment : deployments) {
            Reader reader = new Reader();
            try (SdkMeterProvider provider = SdkMeterProvider.builder()
                    .setResource(resource(deployment.jvm()).build())
                    .registerMetricReader(reader)
                    .build()) {
                deployment.readings().forEach((series, value) -> {
                    AttributesBuilder attributes = Attributes.builder();
                    series.labels().forEach(attributes::put);
                    provider.get(SCOPE)
                            .gaugeBuilder(SCOPE + '.' + series.gauge().id())
                            .setDescription(series.gauge().help())
                            .build()
                            .set(value, attributes.build());
                });
                all.addAll(reader.metrics.collectAllMetrics());
            }
        }
        return all;
    }

    /** The agent's service comes before the environment's, and that before the program's name. */
    private ResourceBuilder resource(Optional<Identity> jvm) {
        ResourceBuilder resource = watcher.toBuilder();
        jvm.ifPresent(known -> {
            known.labels().forEach(resource::put);
            if (!known.service().isEmpty()
                    || SCOPE.equals(watcher.getAttribute(AttributeKey.stringKey("service.name")))) {
                resource.put("service.name", known.title());
            }
        });
        return resource;
    }
}
