<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.openjdk.jmc.flightrecorder.rules.ruleProvider">
    <ruleProvider/>
  </extension>

  <!-- Workspaces remember these ids, so they never change. Each page's layout is in pages/. -->
  <extension point="org.openjdk.jmc.flightrecorder.ui.datapage">
    <factory id="nativescope.coverage" class="io.nativescope.jmc.PageFactory:coverage"/>
    <factory id="nativescope.handles" class="io.nativescope.jmc.PageFactory:handles"/>
    <factory id="nativescope.totals" class="io.nativescope.jmc.PageFactory:totals"/>
    <factory id="nativescope.pinning" class="io.nativescope.jmc.PageFactory:pinning"/>
    <factory id="nativescope.sections" class="io.nativescope.jmc.PageFactory:sections"/>
    <factory id="nativescope.mpi" class="io.nativescope.jmc.PageFactory:mpi"/>
    <factory id="nativescope.waits" class="io.nativescope.jmc.PageFactory:waits"/>
    <factory id="nativescope.faults" class="io.nativescope.jmc.PageFactory:faults"/>
    <factory id="nativescope.memory" class="io.nativescope.jmc.PageFactory:memory"/>
    <factory id="nativescope.blocks" class="io.nativescope.jmc.PageFactory:blocks"/>
    <factory id="nativescope.findings" class="io.nativescope.jmc.PageFactory:findings"/>
    <factory id="nativescope.closed" class="io.nativescope.jmc.PageFactory:closed"/>
    <factory id="nativescope.crashes" class="io.nativescope.jmc.PageFactory:crashes"/>
    <factory id="nativescope.jvms" class="io.nativescope.jmc.PageFactory:jvms"/>
    <factory id="nativescope.limits" class="io.nativescope.jmc.PageFactory:limits"/>
    <pages weight="200">
      <page id="nativescope" factory="nativescope.coverage">
        <page id="nativescope-findings" factory="nativescope.findings"/>
        <page id="nativescope-jvms" factory="nativescope.jvms"/>
        <page id="nativescope-handles" factory="nativescope.handles">
          <page id="nativescope-totals" factory="nativescope.totals"/>
        </page>
        <page id="nativescope-pinning" factory="nativescope.pinning">
          <page id="nativescope-sections" factory="nativescope.sections"/>
        </page>
        <page id="nativescope-mpi" factory="nativescope.mpi">
          <page id="nativescope-waits" factory="nativescope.waits"/>
        </page>
        <page id="nativescope-faults" factory="nativescope.faults"/>
        <page id="nativescope-closed" factory="nativescope.closed"/>
        <page id="nativescope-crashes" factory="nativescope.crashes"/>
        <page id="nativescope-memory" factory="nativescope.memory">
          <page id="nativescope-blocks" factory="nativescope.blocks"/>
          <page id="nativescope-limits" factory="nativescope.limits"/>
        </page>
      </page>
    </pages>
  </extension>
</plugin>
