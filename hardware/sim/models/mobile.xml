<!-- The seven-jointed arm at counter height, on a 45 kg omnidirectional base. -->
<mujoco model="mobile">
  <include file="parts/common.xml"/>
  <worldbody>
    <body name="platform">
      <geom type="box" size="0.25 0.27 0.09" pos="0 0 0.15" mass="35"/>
      <geom class="trim" type="box" size="0.254 0.274 0.015" pos="0 0 0.1" material="teal"/>
      <geom type="box" size="0.07 0.09 0.24" pos="0 0 0.48" mass="8"/>
      <geom type="box" size="0.09 0.28 0.015" pos="0 0 0.735" mass="2" material="graphite"/>
      <geom class="trim" type="cylinder" size="0.07 0.02" pos="0.16 0.28 0.07" zaxis="0 1 0"/>
      <geom class="trim" type="cylinder" size="0.07 0.02" pos="0.16 -0.28 0.07" zaxis="0 1 0"/>
      <geom class="trim" type="cylinder" size="0.07 0.02" pos="-0.16 0.28 0.07" zaxis="0 1 0"/>
      <geom class="trim" type="cylinder" size="0.07 0.02" pos="-0.16 -0.28 0.07" zaxis="0 1 0"/>
      <body name="mount" pos="0 -0.19 0.75">
        <include file="parts/seven_joints.xml"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position class="large" joint="upper_arm_roll"/>
  </actuator>
  <keyframe>
    <key name="home" qpos="0.22 0.47 0 1.87 0.8016 0 0.22 0 0"/>
  </keyframe>
</mujoco>
