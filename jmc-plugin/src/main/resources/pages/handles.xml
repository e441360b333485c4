<?xml version="1.0" encoding="UTF-8"?>
<state name="Native Handles" showFilter="false"
       description="Handles opened and closed in this recording, by kind and site. Select a site, and Chart shows its live count."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAcklEQVR4XmNgGAVgINTQKSNS37MMiJ9B8TKQGLo6rACsuaHnLRD/R8NviTIEbDNEwzbhlj5pEAaxwWJAOXT1GACo8ClIsVBLryxMDMTG4iJMXN97hAoGEOkFmCZ0NtGBiNMAuCEEohHkXLCT0dijgIEBADgsnbuyDKZXAAAAAElFTkSuQmCC">
  <pageFilter kind="TYPE" type="nativescope.HandleSnapshot"/>
  <topic value="nativescope_handles"/>
  <histogram groupBy="kind">
    <table sortColumn="SUMleftOpen:number">
      <column id="itemhistogram.key" width="440"/>
      <column id="SUMleftOpen:number" sortAscending="false" width="170"/>
      <column id="SUMopens:number" width="130"/>
      <column id="SUMcloses:number" width="130"/>
    </table>
    <child parentGroupBy="kind" groupBy="site">
      <table sortColumn="SUMleftOpen:number">
        <column id="itemhistogram.key" width="440"/>
        <column id="SUMleftOpen:number" sortAscending="false" width="170"/>
        <column id="SUMopens:number" width="130"/>
        <column id="SUMcloses:number" width="130"/>
      </table>
    </child>
  </histogram>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="kind:text" width="130"/>
      <column id="site:text" width="380"/>
      <column id="level:number" width="100"/>
      <column id="oldestAge:timespan" width="110"/>
      <column id="examples:text" width="200"/>
    </listSettings>
    <chartSettings barChartAttributes="level:number;Maximum"/>
  </listAndChart>
</state>
