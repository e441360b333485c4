<?xml version="1.0" encoding="UTF-8"?>
<state name="MPI Requests" showFilter="false"
       description="Requests by rank and line. A peer of -1 is any. In production mode, the counts of busy lines are estimates."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAbElEQVR4XmNgoAcQaejeKlLfe0SibZIouhxRAKRZpKHnv2hDz2WyDAFpAmnGaQjMBqJxfe9HigwQbuh5h2LAKIAAUMCgBxZeDAx4FANAUYOhCB9GN4BgYiEGIBuCYQOxAGQIJGF1b0WXowkAANnRlrVzzsIPAAAAAElFTkSuQmCC">
  <pageFilter kind="TYPE" type="nativescope.MpiTraffic"/>
  <topic value="nativescope_mpi"/>
  <histogram groupBy="rank">
    <table sortColumn="SUMleftPending:number">
      <column id="itemhistogram.key" width="300"/>
      <column id="SUMleftPending:number" sortAscending="false" width="190"/>
      <column id="SUMposts:number" width="130"/>
    </table>
    <child parentGroupBy="rank" groupBy="place">
      <table sortColumn="SUMleftPending:number">
        <column id="itemhistogram.key" width="560"/>
        <column id="SUMleftPending:number" sortAscending="false" width="190"/>
        <column id="SUMposts:number" width="130"/>
      </table>
    </child>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="rank:number" width="70"/>
      <column id="operation:text" width="130"/>
      <column id="peer:number" width="60"/>
      <column id="place:text" width="420"/>
      <column id="posts:number" width="130"/>
      <column id="leftPending:number" width="130"/>
    </listSettings>
    <chartSettings barChartAttributes="posts:number;Total"/>
  </listAndChart>
</state>
