<?xml version="1.0" encoding="UTF-8"?>
<state name="Crashes" showFilter="false"
       description="How the JVM died, and the fault that explains it. A file has its crash log only if nativescope merge made it."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAiUlEQVR4XmNgGDRApKF7q0h97xGJtkmi6HIwAJIDqQGpRZdjgEj0/Bdt6LmMzRCQGEgOpAakFl0eRQG6IfjkUAA2hdjE0PWhAFQNvdeBNAgTpxkGIIaANf+H4utEawYBcGhDbYa5hGgDUEIbaAjMJUR5AVuAYRND1wcG+BTik4MDihMSxUl5wAAAQ82oHfFuYbcAAAAASUVORK5CYII=">
  <pageFilter kind="AND">
    <filter kind="TYPE" type="nativescope.Finding"/>
    <filter kind="MATCHES" field="rule" type="text" value="native-crash"/>
  </pageFilter>
  <topic value="nativescope_crashes"/>
  <listAndChart>
    <listSettings>
      <column id="finding:text" width="400"/>
      <column id="place:text" width="300"/>
      <column id="part:text" width="130"/>
      <column id="jvmName:text" width="220"/>
      <column id="since:timestamp" width="190"/>
      <column id="rule:text" width="160"/>
      <column id="facts:text" width="700"/>
    </listSettings>
    <chartSettings barChartAggregates="Count"/>
  </listAndChart>
</state>
