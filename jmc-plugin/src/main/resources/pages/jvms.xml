<?xml version="1.0" encoding="UTF-8"?>
<state name="Watched JVMs" showFilter="false"
       description="Each JVM's service, labels and mode. There is a row for each chunk of its recording."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAA5ElEQVR4XmNgoCaQaOhXEKnvniFS33NPpKHnP5gG8kHi6GoxgFB9lxtQwyewRnQMFAfJo+uBA4jNcM2bRer7TEQbpvKAaDAfaghOl4CdDdG8BV0OBEDiEEO6Z6DLgYFIQ+9DiII+ExD/QbV064Nqqc8gGiwPccl/kDpUnVAAdN4PsILOTl4QH6j5ExD/B9FgeaA41Bs/UHVCARVcQGEYEBMLwg29f6Ra+43Q9cIBvnQA0gyiRRt6Lku0TRJF1wsHuFIiyGaQZqIMwQVAmqhqiEh97xF0eaIAyBCQZpGG7q3ocmQBACvny65KDXXXAAAAAElFTkSuQmCC">
  <pageFilter kind="TYPE" type="nativescope.Jvm"/>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="service:text" width="130"/>
      <column id="labels:text" width="200"/>
      <column id="host:text" width="160"/>
      <column id="pid:raw number" width="100"/>
      <column id="program:text" width="220"/>
      <column id="javaVersion:text" width="120"/>
      <column id="mode:text" width="100"/>
    </listSettings>
    <chartSettings barChartAggregates="Count"/>
  </listAndChart>
</state>
