<?xml version="1.0" encoding="UTF-8"?>
<state name="Native Handles" showFilter="false"
       description="Handles and pins, by kind and line. Select a row to see its live count and its stack. To weigh the flame graph, choose Live at the End. The bytes of most handles are under Native Memory."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAcklEQVR4XmNgGAVgINTQKSNS37MMiJ9B8TKQGLo6rACsuaHnLRD/R8NviTIEbDNEwzbhlj5pEAaxwWJAOXT1GACo8ClIsVBLryxMDMTG4iJMXN97hAoGEOkFmCZ0NtGBiNMAuCEEohHkXLCT0dijgIEBADgsnbuyDKZXAAAAAElFTkSuQmCC">
  <pageFilter kind="TYPE" type="nativescope.HandleSnapshot"/>
  <topic value="nativescope_handles"/>
  <histogram groupBy="place">
    <table sortColumn="SUMliveAtEnd:number">
      <column id="itemhistogram.key" width="560"/>
      <column id="SUMliveAtEnd:number" sortAscending="false" width="190"/>
      <column id="SUMopens:number" width="130"/>
      <column id="SUMcloses:number" width="130"/>
      <column id="SUMbytesAtEnd:memory" width="190"/>
    </table>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="place:text" width="420"/>
      <column id="level:number" width="100"/>
      <column id="rank:number" width="70"/>
      <column id="oldestAge:timespan" width="110"/>
      <column id="examples:text" width="200"/>
      <column id="heldBy:text" width="400"/>
      <column id="jvmName:text" width="220"/>
    </listSettings>
    <chartSettings barChartAttributes="level:number;Maximum"/>
  </listAndChart>
</state>
