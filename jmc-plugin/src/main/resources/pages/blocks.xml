<?xml version="1.0" encoding="UTF-8"?>
<state name="Native Memory" showFilter="false"
       description="The live blocks of each site, whenever they changed. Select a site, and Chart shows its bytes."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAjElEQVR4XmNgGCgg3NgTjy5GNBBq6NESaej5gi5OFJBqaOACar4CxP/R5YgCwg0980GayTIA5G+YZpINgPmbsAENDWxAyZlAvEqibZIoSAjZ33gNEGntlwT68ShCUfcr0fqeEGR/4zRAqKnbEij4FF0RPgzXLNLYnQoU+ImugBBGGIBFkhg8nAygBAAAno34y0VUrZ8AAAAASUVORK5CYII=">
  <pageFilter kind="TYPE" type="nativescope.BlockSnapshot"/>
  <topic value="nativescope_blocks"/>
  <histogram groupBy="site">
    <table sortColumn="MAXbytes:memory">
      <column id="itemhistogram.key" width="440"/>
      <column id="MAXbytes:memory" sortAscending="false" width="150"/>
      <column id="MAXblocks:number" width="150"/>
      <column id="MAXlostBytes:memory" width="170"/>
    </table>
  </histogram>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="site:text" width="380"/>
      <column id="library:text" width="200"/>
      <column id="bytes:memory" width="110"/>
      <column id="blocks:number" width="110"/>
      <column id="oldestAge:timespan" width="110"/>
    </listSettings>
    <chartSettings barChartAttributes="bytes:memory;Maximum"/>
  </listAndChart>
</state>
