<mujoco model="arm">
  <include file="parts/common.xml"/>
  <worldbody>
    <body name="mount">
      <include file="parts/seven_joints.xml"/>
    </body>
  </worldbody>
  <actuator>
    <position class="large" joint="upper_arm_roll"/>
  </actuator>
  <keyframe>
    <key name="home" qpos="0.22 0.47 0 1.87 0.8016 0 0.22 0 0"/>
  </keyframe>
</mujoco>
