<?xml version="1.0" encoding="UTF-8"?>
<state name="Nativescope" showFilter="false"
       description="What the agent watched, and what it could not. If this is empty, record with -javaagent:nativescope-agent.jar."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAA5ElEQVR4XmNgoCaQaOhXEKnvniFS33NPpKHnP5gG8kHi6GoxgFB9lxtQwyewRnQMFAfJo+uBA4jNcM2bRer7TEQbpvKAaDAfaghOl4CdDdG8BV0OBEDiEEO6Z6DLgYFIQ+9DiII+ExD/QbV064Nqqc8gGiwPccl/kDpUnVAAdN4PsILOTl4QH6j5ExD/B9FgeaA41Bs/UHVCARVcQGEYEBMLwg29f6Ra+43Q9cIBvnQA0gyiRRt6Lku0TRJF1wsHuFIiyGaQZqIMwQVAmqhqiEh97xF0eaIAyBCQZpGG7q3ocmQBACvny65KDXXXAAAAAElFTkSuQmCC">
  <pageFilter kind="TYPE" type="nativescope.Coverage"/>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="subject:text" width="200"/>
      <column id="status:text" width="130"/>
      <column id="detail:text" width="500"/>
    </listSettings>
    <chartSettings barChartAggregates="Count"/>
  </listAndChart>
</state>
