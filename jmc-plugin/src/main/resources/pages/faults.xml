<?xml version="1.0" encoding="UTF-8"?>
<state name="Wrong Calls" showFilter="false"
       description="Double closes, mismatched releases, overruns and MPI buffer faults, by problem and site."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAiUlEQVR4XmNgGDRApKF7q0h97xGJtkmi6HIwAJIDqQGpRZdjgEj0/Bdt6LmMzRCQGEgOpAakFl0eRQG6IfjkUAA2hdjE0PWhAFQNvdeBNAgTpxkGIIaANf+H4utEawYBcGhDbYa5hGgDUEIbaAjMJUR5AVuAYRND1wcG+BTik4MDihMSxUl5wAAAQ82oHfFuYbcAAAAASUVORK5CYII=">
  <pageFilter kind="TYPE_MATCHES" typeMatches="nativescope\.(HandleMisuse|PinMismatch|ArrayOverrun|JniCallInCritical|MpiBufferCollected|MpiBufferRace)"/>
  <histogram groupBy="problem">
    <table sortColumn="SUMcalls:number">
      <column id="itemhistogram.key" width="440"/>
      <column id="SUMcalls:number" sortAscending="false" width="130"/>
    </table>
    <child parentGroupBy="problem" groupBy="site">
      <table sortColumn="SUMcalls:number">
        <column id="itemhistogram.key" width="440"/>
        <column id="SUMcalls:number" sortAscending="false" width="130"/>
      </table>
    </child>
  </histogram>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="kind:text" width="130"/>
      <column id="problem:text" width="200"/>
      <column id="site:text" width="320"/>
      <column id="detail:text" width="400"/>
    </listSettings>
    <chartSettings barChartAttributes="calls:number;Total"/>
  </listAndChart>
</state>
