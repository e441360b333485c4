<?xml version="1.0" encoding="UTF-8"?>
<state name="Wrong Calls" showFilter="false"
       description="Overruns, mismatched releases, breaches of JNI's rules and MPI buffer faults. Select a line to see its stack."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAiUlEQVR4XmNgGDRApKF7q0h97xGJtkmi6HIwAJIDqQGpRZdjgEj0/Bdt6LmMzRCQGEgOpAakFl0eRQG6IfjkUAA2hdjE0PWhAFQNvdeBNAgTpxkGIIaANf+H4utEawYBcGhDbYa5hGgDUEIbaAjMJUR5AVuAYRND1wcG+BTik4MDihMSxUl5wAAAQ82oHfFuYbcAAAAASUVORK5CYII=">
  <pageFilter kind="TYPE_MATCHES" typeMatches="nativescope\.(PinMismatch|ArrayOverrun|JniCallInCritical|JniMisuse|MpiBufferCollected|MpiBufferRace)"/>
  <topic value="nativescope_faults"/>
  <histogram groupBy="place">
    <table sortColumn="SUMcalls:number">
      <column id="itemhistogram.key" width="560"/>
      <column id="SUMcalls:number" sortAscending="false" width="130"/>
    </table>
  </histogram>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="place:text" width="320"/>
      <column id="problem:text" width="200"/>
      <column id="detail:text" width="500"/>
      <column id="rank:number" width="70"/>
      <column id="jvmName:text" width="220"/>
    </listSettings>
    <chartSettings barChartAggregates="Count"/>
  </listAndChart>
</state>
